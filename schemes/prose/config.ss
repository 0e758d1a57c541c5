; replies/ holds what this model wrote for solution/ and variants/, so those are marked with no
; server. It is far too small to mark a class: name your own model here, and add its address, as in
; (model-url "http://localhost:11434/v1")
(model "HuggingFaceTB/SmolLM2-135M-Instruct")
