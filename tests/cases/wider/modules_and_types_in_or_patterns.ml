module type SHOWN = sig type t val value : t val show : t -> string end

exception Carried of (module SHOWN)

let int = (module struct type t = int let value = 3 let show = string_of_int end : SHOWN)
let floats = (module struct type t = float list let value = [ 1.5 ] let show _ = "floats" end : SHOWN)

let choose = function
  | (0, (module M : SHOWN), _ | _, _, (module M)) when M.value = M.value -> Printf.sprintf "%s %d" (M.show M.value) (Hashtbl.hash M.value)
  | _ -> "neither"

let parameter (Ok (module M : SHOWN) | Error (module M : SHOWN)) = M.show M.value
let caught f = match f () with (module M : SHOWN) | exception Carried (module M) -> M.show M.value
let ignored = function Ok (module _ : SHOWN) | Error (module _ : SHOWN) -> "ignored"

type t = Hidden : 'a * int -> t | Plain : int -> t

let number = function Hidden (type a) ((_, n) : a * _) | Plain n -> n

let () =
  List.iter print_endline
    [ choose (0, int, floats); choose (1, int, floats); parameter (Ok int); parameter (Error floats); caught (fun () -> int);
      caught (fun () -> raise (Carried floats)); ignored (Ok int); string_of_int (number (Hidden ("", 4)) + number (Plain 1)) ]
