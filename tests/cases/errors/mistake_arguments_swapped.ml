let doubled =
  List.map [ 1; 2 ] (fun x -> 2 * x) (* error: type *)
