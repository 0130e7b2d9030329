(* A failure inside the library is reported at each of the user's calls that leads to it. *)
type point = { x : int }
let attempt f = try f () with No_method name -> print_endline name

let () = attempt (fun () -> Generic.print { x = 1 }) (* warning: no-method *)
let () = attempt (fun () -> Generic.print (1, { x = 2 })) (* warning: no-method *)
let () = attempt (fun () -> ignore (Generic.tuple { x = 3 }...)) (* warning: no-method *)
