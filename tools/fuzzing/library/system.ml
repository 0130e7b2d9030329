(* covers: Sys Printexc Gc Obj Type *)

(* Every path stays inside the folder "box", which each sequence finds with a file and a folder in it. *)
let path =
  drawn_by (fun () -> one_of [| "box/a"; "box/b"; "box/in"; "box/in/a"; "box/a/b"; "box/no/a"; "box/a\000"; "box/in/"; "" |]) string

let sorted_entries folder = List.sort compare (Array.to_list (Sys.readdir folder))

let rec remove_all path =
  if not (Sys.is_directory path) then Sys.remove path
  else (List.iter (fun name -> remove_all (path ^ "/" ^ name)) (sorted_entries path); Sys.rmdir path)

let () =
  before_each_sequence (fun () ->
      if Sys.file_exists "box" then remove_all "box";
      List.iter (fun folder -> Sys.mkdir folder 0o700) [ "box"; "box/in" ];
      close_out (open_out "box/a"));
  after_each_call (fun () -> List.iter say (sorted_entries "box"))

let () =
  let name = drawn_by (fun () -> one_of [| "PATH"; "NO_SUCH_VARIABLE"; ""; "PATH\000"; "=" |]) string in
  call "Sys.file_exists" Sys.file_exists (path @-> bool);
  call "Sys.is_directory" Sys.is_directory (path @-> bool);
  call "Sys.remove" Sys.remove (path @-> unit);
  call "Sys.rename" Sys.rename (path @-> path @-> unit);
  call "Sys.mkdir" (fun path -> Sys.mkdir path 0o700) (path @-> unit);
  call "Sys.rmdir" Sys.rmdir (path @-> unit);
  call "Sys.readdir" sorted_entries (path @-> list string);
  call "create a file" (fun path -> close_out (open_out path)) (path @-> unit);
  call "read a file" (fun path -> In_channel.with_open_bin path In_channel.input_all) (path @-> string);
  call "Sys.chdir"
    (fun path ->
      let home = Sys.getcwd () in
      Sys.chdir path;
      let there = Sys.getcwd () in
      Sys.chdir home;
      String.length there - String.length home)
    (path @-> int);
  call "Sys.getenv" Sys.getenv (name @-> string);
  call "Sys.getenv_opt" Sys.getenv_opt (name @-> option string);
  call "Sys.command" (fun text -> if one_in 20 then Sys.command text else 0)
    (drawn_by (fun () -> one_of [| "exit 3"; ":"; "a\000"; "exit 255"; "kill -9 $$" |]) string @-> int);
  call "constants"
    Sys.([ word_size; int_size; max_array_length; max_floatarray_length; max_string_length ], [ unix; win32; cygwin; big_endian ], os_type)
    (tuple3 (list int) (list bool) string)

exception Scalars of int * char * bool * unit
exception Texts of string * bytes * float
exception Blocks of (int * int) * int list * int option * int64 * (unit -> unit)
exception Pair of (int * string)
exception Inline of { count : int; text : string }
exception Wrapped of exn

module Inner = struct
  exception Nested of int
end

let rec failure () =
  let exception Local of string in
  let n = any_int.draw () in
  let s = string.draw () in
  match below 16 with
  | 0 -> Scalars (n, char.draw (), n > 0, ())
  | 1 -> Texts (s, Bytes.of_string s, float.draw ())
  | 2 -> Blocks ((n, n), (if n > 0 then [] else [ n ]), (option int).draw (), 1L, ignore)
  | 3 -> Pair (n, s)
  | 4 -> Inline { count = n; text = s }
  | 5 -> Wrapped (failure ())
  | 6 -> Fun.Finally_raised (failure ())
  | 7 -> Inner.Nested n
  | 8 -> Local s
  | 9 -> Match_failure (s, below 99, below 99)
  | 10 -> Assert_failure (s, below 99, below 99)
  | 11 -> Undefined_recursive_module (s, below 99, below 99)
  | 12 -> one_of [| Failure s; Invalid_argument s; Sys_error s; Scanf.Scan_failure s |]
  | _ ->
      one_of
        [| Exit; Not_found; End_of_file; Division_by_zero; Stack_overflow; Out_of_memory; Sys_blocked_io; Sys.Break;
           Queue.Empty; Stack.Empty; Lazy.Undefined |]

let () =
  let exn = kind failure ignore in
  Printexc.register_printer (function Inner.Nested n when n > 0 -> Some "nested" | Pair (0, _) -> raise Exit | _ -> None);
  call "Printexc.to_string" Printexc.to_string (exn @-> string);
  call "Printexc.to_string_default" Printexc.to_string_default (exn @-> string);
  call "Printexc.use_printers" Printexc.use_printers (exn @-> option string);
  call "Printexc.print" (fun f x -> flush stdout; Printexc.print f x) ((item @-> item) @-> item @-> item);
  call "Type.Id.provably_equal"
    (fun same -> let id = Type.Id.make () in Option.is_some (Type.Id.provably_equal id (if same then id else Type.Id.make ())))
    (bool @-> bool);
  call "Obj.repr" (fun x -> Obj.obj (Obj.repr x)) (list float @-> list float);
  call "Gc" (fun x -> Gc.minor (); if one_in 50 then Gc.full_major (); x) (list string @-> list string)
