(* Those with arguments come first. Local ones, and those of functors, count from when they were made. *)
exception A
exception B of int
exception C of int * int

let constant () = let exception L in L
let carrying () = let exception L of int in L 1

module F () = struct exception X end
module First = F ()
exception Between
module Second = F ()

let one = constant ()
let two = constant ()

exception Last

let named =
  [ ("A", A); ("B 1", B 1); ("B 0", B 0); ("C", C (1, 2)); ("two", two); ("one", one); ("carrying", carrying ());
    ("Second.X", Second.X); ("First.X", First.X); ("Between", Between); ("Last", Last);
    ("Out_of_memory", Out_of_memory); ("Sys_error", Sys_error ""); ("Failure", Failure "");
    ("Invalid_argument", Invalid_argument ""); ("Match_failure", Match_failure ("", 1, 1));
    ("Stack_overflow", Stack_overflow); ("Sys_blocked_io", Sys_blocked_io); ("Exit", Exit);
    ("Undefined", Lazy.Undefined); ("Queue.Empty", Queue.Empty); ("Stack.Empty", Stack.Empty);
    ("Finally_raised", Fun.Finally_raised Exit); ("Scan_failure", Scanf.Scan_failure ""); ("Break", Sys.Break);
    ("Forced_twice", Seq.Forced_twice) ]

let () = List.sort (fun (_, a) (_, b) -> compare a b) named |> List.iter (fun (name, _) -> print_endline name)
let () = print_endline (Printexc.to_string Lazy.Undefined)
