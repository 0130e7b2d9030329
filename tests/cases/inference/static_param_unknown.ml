(* Static parameters that only the run can bind, under constructors and in tuples. *)
let attempt f = try Generic.print (f ()) with No_method name -> print_endline name | Bad_cast -> print_endline "bad cast"
let hide x = Sys.opaque_identity (dyn x)

method put (xs : 'a array) (x : 'a) = xs.(0) <- x; xs.(0)
method holds (_ : 'a list) x = x :? 'a
method coerce (_ : 'a option) x = [ x :?> ('a * int) ] |> List.hd
method swap ((a, b) : 'a * 'b) = (b, a)
method nested (_ : ('a * int) list) (_ : 'a -> 'b) = "it fits"
method early (n : int) = if n > 0 then [%return "positive"]; "other"

let () =
  attempt (fun () -> put (hide [| (dyn 1, 2) |]) (hide (0.5, 3)));
  attempt (fun () -> put (hide [| (dyn 1, 2) |]) (hide (0.5, 'c')));
  attempt (fun () -> put (hide [| dyn 1 |]) (hide "any"));
  attempt (fun () -> (holds (hide [ 1 ]) 2, holds (hide [ 1 ]) 2., holds (hide [ dyn 1 ]) 2.));
  attempt (fun () -> coerce (hide (Some (dyn 0))) ("a", 1));
  attempt (fun () -> coerce (hide (Some 0)) ("a", 1));
  attempt (fun () -> swap (hide (1, ("b", 2.))));
  attempt (fun () -> nested (hide [ ('a', 1) ]) (hide Char.code));
  attempt (fun () -> nested (hide [ ('a', 1) ]) (hide succ));
  attempt (fun () -> (early 1, early 0))
