let f () =
  let module M = struct method g x = x end in (* error: method *)
  ()
