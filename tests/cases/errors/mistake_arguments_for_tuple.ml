let add (a, b) = a + b
let three = add 1 2 (* error: type *)
