let total (items : list) = (* error: type *)
  List.fold_left ( + ) 0 items
