; grundy certificate, version 1
; The answer unsat shows that no divisor is zero and no argument is out of range.
(set-logic QF_UFLIA)
(declare-const n_0 Int)
(declare-const x_1 Int)
(declare-fun product (Int Int) Int)
(declare-fun quotient (Int Int) Int)
; Instances of lemmas:
(assert (and (=> (> x_1 0) (and (<= 0 (- n_0 (product (quotient n_0 x_1) x_1))) (< (- n_0 (product (quotient n_0 x_1) x_1)) x_1))) (=> (< x_1 0) (and (< x_1 (- n_0 (product (quotient n_0 x_1) x_1))) (<= (- n_0 (product (quotient n_0 x_1) x_1)) 0)))))
(assert (and (and (and (=> (= x_1 0) (= (product (quotient n_0 x_1) x_1) 0)) (=> (= x_1 1) (= (product (quotient n_0 x_1) x_1) (quotient n_0 x_1)))) (=> (= x_1 (- 1)) (= (product (quotient n_0 x_1) x_1) (- (quotient n_0 x_1))))) (=> (= x_1 2) (= (product (quotient n_0 x_1) x_1) (* 2 (quotient n_0 x_1))))))
(assert (and (and (and (=> (= (quotient n_0 x_1) 0) (= (product (quotient n_0 x_1) x_1) 0)) (=> (= (quotient n_0 x_1) 1) (= (product (quotient n_0 x_1) x_1) x_1))) (=> (= (quotient n_0 x_1) (- 1)) (= (product (quotient n_0 x_1) x_1) (- x_1)))) (=> (= (quotient n_0 x_1) 2) (= (product (quotient n_0 x_1) x_1) (* 2 x_1)))))
(assert (and (and (=> (and (>= x_1 1) (<= (quotient n_0 x_1) 0)) (<= (product (quotient n_0 x_1) x_1) (quotient n_0 x_1))) (=> (and (<= x_1 (- 1)) (>= (quotient n_0 x_1) 0)) (<= (product (quotient n_0 x_1) x_1) (- (quotient n_0 x_1))))) (=> (and (<= x_1 (- 1)) (<= (quotient n_0 x_1) 0)) (>= (product (quotient n_0 x_1) x_1) (- (quotient n_0 x_1))))))
(assert (and (and (=> (and (>= (quotient n_0 x_1) 1) (<= x_1 0)) (<= (product (quotient n_0 x_1) x_1) x_1)) (=> (and (<= (quotient n_0 x_1) (- 1)) (>= x_1 0)) (<= (product (quotient n_0 x_1) x_1) (- x_1)))) (=> (and (<= (quotient n_0 x_1) (- 1)) (<= x_1 0)) (>= (product (quotient n_0 x_1) x_1) (- x_1)))))
(assert (=> (>= (quotient n_0 x_1) 0) (and (and (=> (>= x_1 1) (>= (product (quotient n_0 x_1) x_1) (quotient n_0 x_1))) (=> (>= x_1 2) (>= (product (quotient n_0 x_1) x_1) (* 2 (quotient n_0 x_1))))) (=> (>= x_1 3) (>= (product (quotient n_0 x_1) x_1) (* 3 (quotient n_0 x_1)))))))
(assert (=> (>= x_1 0) (and (and (=> (>= (quotient n_0 x_1) 1) (>= (product (quotient n_0 x_1) x_1) x_1)) (=> (>= (quotient n_0 x_1) 2) (>= (product (quotient n_0 x_1) x_1) (* 2 x_1)))) (=> (>= (quotient n_0 x_1) 3) (>= (product (quotient n_0 x_1) x_1) (* 3 x_1))))))
(assert (=> (= (mod x_1 2) 0) (= (mod (- (product (quotient n_0 x_1) x_1) (* 0 (quotient n_0 x_1))) 2) 0)))
(assert (=> (= (mod x_1 2) 1) (= (mod (- (product (quotient n_0 x_1) x_1) (* 1 (quotient n_0 x_1))) 2) 0)))
(assert (=> (= (mod (quotient n_0 x_1) 2) 0) (= (mod (- (product (quotient n_0 x_1) x_1) (* 0 x_1)) 2) 0)))
(assert (=> (= (mod (quotient n_0 x_1) 2) 1) (= (mod (- (product (quotient n_0 x_1) x_1) (* 1 x_1)) 2) 0)))
(assert (and (=> (= x_1 (quotient n_0 x_1)) (and (and (=> (= (quotient n_0 x_1) x_1) (= (product (quotient n_0 x_1) x_1) (product (quotient n_0 x_1) x_1))) (=> (= x_1 (+ (quotient n_0 x_1) 1)) (= (product (quotient n_0 x_1) x_1) (+ (product (quotient n_0 x_1) x_1) x_1)))) (=> (and (>= x_1 0) (< (quotient n_0 x_1) x_1)) (<= (+ (product (quotient n_0 x_1) x_1) x_1) (product (quotient n_0 x_1) x_1))))) (=> (and (and (<= 0 x_1) (<= x_1 (quotient n_0 x_1))) (and (<= 0 (quotient n_0 x_1)) (<= (quotient n_0 x_1) x_1))) (<= (product (quotient n_0 x_1) x_1) (product (quotient n_0 x_1) x_1)))))
(assert (and (=> (= (quotient n_0 x_1) x_1) (and (and (=> (= x_1 (quotient n_0 x_1)) (= (product (quotient n_0 x_1) x_1) (product (quotient n_0 x_1) x_1))) (=> (= (quotient n_0 x_1) (+ x_1 1)) (= (product (quotient n_0 x_1) x_1) (+ (product (quotient n_0 x_1) x_1) (quotient n_0 x_1))))) (=> (and (>= (quotient n_0 x_1) 0) (< x_1 (quotient n_0 x_1))) (<= (+ (product (quotient n_0 x_1) x_1) (quotient n_0 x_1)) (product (quotient n_0 x_1) x_1))))) (=> (and (and (<= 0 (quotient n_0 x_1)) (<= (quotient n_0 x_1) x_1)) (and (<= 0 x_1) (<= x_1 (quotient n_0 x_1)))) (<= (product (quotient n_0 x_1) x_1) (product (quotient n_0 x_1) x_1)))))
; The obligation fails here:
(assert (and (>= n_0 1) (not (and (distinct n_0 0) (and (or (not (and (<= 1 x_1) (<= x_1 (- n_0 1)))) (and (distinct x_1 0) (or (distinct (- n_0 (product (quotient n_0 x_1) x_1)) 0) true))) (or (not (and (and (<= 1 x_1) (<= x_1 (- n_0 1))) (and (= (- n_0 (product (quotient n_0 x_1) x_1)) 0) (>= (- n_0 x_1) 1)))) true))))))
(check-sat)
