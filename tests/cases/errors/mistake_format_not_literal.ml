let say (text : string) =
  Printf.printf text (* error: type *)
