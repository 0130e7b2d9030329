let total = List.fold_left ( + ) 0 [ 1, 2, 3 ] (* error: type *)
