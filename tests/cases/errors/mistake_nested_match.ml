let f a b =
  match a with
  | Some x ->
    match b with
    | [] -> x
    | y :: _ -> y
  | None -> 0 (* error: type *)
