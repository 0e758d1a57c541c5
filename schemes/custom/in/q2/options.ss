(automaton "three.dfa")
