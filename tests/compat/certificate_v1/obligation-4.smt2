; grundy certificate, version 1
; The answer unsat shows that the claimed value is not negative.
(set-logic QF_UFLIA)
(declare-const n_0 Int)
(declare-fun ctz (Int) Int)
; Instances of lemmas:
(assert (=> (distinct n_0 0) (and (and (>= (ctz n_0) 0) (= (= (ctz n_0) 0) (= (mod n_0 2) 1))) (= (= (ctz n_0) 1) (= (mod n_0 4) 2)))))
; The obligation fails here:
(assert (and (>= n_0 1) (< (ctz n_0) 0)))
(check-sat)
