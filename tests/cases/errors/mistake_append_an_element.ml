let push (x : int) items =
  x @ items (* error: type *)
