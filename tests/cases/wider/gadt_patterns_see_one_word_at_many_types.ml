(* Rows of one match may test a value as an int, a float, a string or a pair, once a witness has said which. *)
type _ ty = Int : int ty | Float : float ty | String : string ty | Pair : 'a ty * 'b ty -> ('a * 'b) ty
  | List : 'a ty -> 'a list ty
type (_, _) eq = Refl : ('a, 'a) eq
type packed = Packed : 'a ty * 'a -> packed
type machine = Machine : { mutable state : 's; step : 's -> 's; ty : 's ty } -> machine

let rec show : type a. a ty -> a -> string = fun ty v ->
  match ty, v with
  | (Int, 0 | Float, 0. | String, "") -> "nothing"
  | Int, n -> string_of_int n
  | Float, x -> string_of_float (x +. 0.5)
  | String, s -> s
  | Pair (a, b), (x, y) -> "(" ^ show a x ^ "," ^ show b y ^ ")"
  | List Float, [ 1.; x ] -> "one and " ^ string_of_float x
  | List t, l -> String.concat ";" (List.map (show t) l)

let rec same : type a b. a ty -> b ty -> (a, b) eq option = fun a b ->
  match a, b with
  | Int, Int -> Some Refl
  | Float, Float -> Some Refl
  | String, String -> Some Refl
  | List a, List b -> (match same a b with Some Refl -> Some Refl | None -> None)
  | Pair (a, c), Pair (b, d) -> (match same a b, same c d with Some Refl, Some Refl -> Some Refl | _ -> None)
  | _ -> None

let unpack (type a) (ty : a ty) (Packed (own, v)) : a option = match same ty own with Some Refl -> Some v | None -> None

let describe = function
  | Packed (Int, 7) -> "seven"
  | Packed (Float, x) when x > 2. -> Printf.sprintf "large %d" (Hashtbl.hash x)
  | Packed (List Int, l) -> string_of_bool (l = [ 1; 2 ])
  | Packed (ty, v) -> show ty v

(* The loop must not load a field before it knows that there is one. *)
let total (type a) (ty : a ty) (v : a) =
  let sum = ref 0 in
  for _ = 1 to 3 do
    match ty with Pair (Int, _) -> sum := !sum + fst v | Int -> sum := !sum + v | _ -> ()
  done;
  !sum

(* The calls are tail calls, though the result changes its type. *)
let rec down : type a. a ty -> int -> a -> a = fun ty n v ->
  match ty with Int -> ints n v | Float -> floats n v | _ -> v
and ints (n : int) (v : int) : int = if n = 0 then v else down Int (n - 1) (v + 1)
and floats (n : int) (v : float) : float = if n = 0 then v else down Float (n - 1) (v +. 1.)

let () =
  let all = [ Packed (Int, 7); Packed (Int, 0); Packed (Float, 2.5); Packed (Float, 1.); Packed (String, "s");
              Packed (List Int, [ 1; 2 ]); Packed (List Float, [ 1.; 3. ]); Packed (Pair (Float, String), (0., "p")) ] in
  List.iter (fun p -> print_endline (describe p)) all;
  List.iter (fun p -> Option.iter (Printf.printf "%g\n") (unpack Float p)) all;
  List.iter (fun (Packed (ty, v)) -> Printf.printf "%d " (total ty v)) (Packed (Pair (Int, Int), (4, 5)) :: all);
  Printf.printf "%d %d\n" (total (Sys.opaque_identity Int) 2) (total (Sys.opaque_identity Float) 2.);
  Printf.printf "%d %g\n" (down Int 3_000_000 0) (down Float 3_000_000 0.5);
  List.iter (fun (Machine m) -> m.state <- m.step (m.step m.state); print_endline (show m.ty m.state))
    [ Machine { state = 1.5; step = (fun x -> x *. 3.); ty = Float }; Machine { state = "a"; step = ( ^ ) "b"; ty = String } ];
  Printf.printf "%b %d\n" (Pair (Int, List Float) = Pair (Int, List Float)) (Hashtbl.hash (Pair (Int, List Float)))
