let add_last (items : int list) (item : int) =
  items :: item (* error: type *)
