let distance = abs -3 (* error: type *)
