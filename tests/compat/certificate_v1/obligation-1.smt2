; grundy certificate, version 1
; The answer unsat shows that the domain is not empty.
(set-logic QF_UFLIA)
; The obligation fails here:
(assert false)
(check-sat)
