(automaton "even.dfa")
