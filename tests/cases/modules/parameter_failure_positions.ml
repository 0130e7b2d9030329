(* A parameter's pattern fails at its label, and that of a binding operator at the body. *)
let report f = try ignore (f ()) with Match_failure (_, line, column) -> Printf.printf "%d:%d\n" line column
let none = Sys.opaque_identity None
let ( let* ) x f = f x
let ( and* ) a b = (a, b)
let defaulted ?(x = 1) ?y:(Some z = None) () = x + z (* warning: non-exhaustive *)
let optional ?y:(Some z) () = z + 1 (* warning: non-exhaustive *)
let labelled a ~y:(Some z) () = z + a (* warning: non-exhaustive *)

let () =
  report (fun () -> let* Some x = none in x + 1); (* warning: non-exhaustive *)
  report (fun () -> let* y = 1 and* Some x = none in (x + y)); (* warning: non-exhaustive *)
  report (fun () -> defaulted ());
  report (fun () -> optional ());
  report (fun () -> labelled 1 ~y:None ())
