let primes = [ 2; 3; 5 ]
let first = primes.(0) (* error: type *)
