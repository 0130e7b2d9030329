let show items =
  List.iter (fun n -> n + 1) items (* error: type *)
