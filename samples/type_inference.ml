(* Hindley-Milner type inference, with unification by mutation and generalisation by levels: the core of Miser's
   own type checker, for a language of five constructs. *)

type term =
  | Int of int
  | Name of string
  | Fun of string * term
  | Apply of term * term
  | Let of string * term * term

type ty = Variable of variable | Con of string * ty list

(* [level] counts the lets around the outermost binding that mentions the variable. *)
and variable = { mutable link : ty option; mutable level : int }

exception Ill_typed of string

let generic = max_int
let fresh level = Variable { link = None; level }
let ( @-> ) argument result = Con ("->", [ argument; result ])
let rec resolve = function Variable { link = Some ty; _ } -> resolve ty | ty -> ty

let rec iter_variables visit ty =
  match resolve ty with Variable v -> visit v | Con (_, parts) -> List.iter (iter_variables visit) parts

(* Gives each variable one [make index], the first time that it is seen. *)
let renaming make =
  let seen = ref [] in
  fun variable ->
    if not (List.mem_assq variable !seen) then seen := (variable, make (List.length !seen)) :: !seen;
    List.assq variable !seen

let show ty =
  let name = renaming (fun index -> Printf.sprintf "'%c" (Char.chr (Char.code 'a' + index))) in
  let rec show ~nested ty =
    match resolve ty with
    | Variable v -> name v
    | Con (operator, [ left; right ]) ->
        let left = show ~nested:true left in
        let text = Printf.sprintf "%s %s %s" left operator (show ~nested:(operator <> "->") right) in
        if nested then "(" ^ text ^ ")" else text
    | Con (constant, _) -> constant
  in
  show ~nested:false ty

let rec unify a b =
  match (resolve a, resolve b) with
  | Variable v, Variable w when v == w -> ()
  | Variable v, ty | ty, Variable v ->
      ty
      |> iter_variables (fun w ->
             if w == v then raise (Ill_typed "a type would contain itself");
             w.level <- min w.level v.level);
      v.link <- Some ty
  | Con (f, xs), Con (g, ys) when f = g -> List.iter2 unify xs ys
  | _ -> raise (Ill_typed (show a ^ " is not " ^ show b))

let instantiate level ty =
  let rename = renaming (fun _ -> fresh level) in
  let rec copy ty =
    match resolve ty with
    | Variable v when v.level = generic -> rename v
    | Con (name, parts) -> Con (name, List.map copy parts)
    | unknown -> unknown
  in
  copy ty

let rec infer level scope = function
  | Int _ -> Con ("int", [])
  | Name x -> instantiate level (try List.assoc x scope with Not_found -> raise (Ill_typed (x ^ " is unbound")))
  | Fun (x, body) ->
      let parameter = fresh level in
      parameter @-> infer level ((x, parameter) :: scope) body
  | Apply (f, argument) ->
      let callee = infer level scope f and result = fresh level in
      unify callee (infer level scope argument @-> result);
      result
  | Let (x, value, body) ->
      let ty = infer (level + 1) scope value in
      iter_variables (fun v -> if v.level > level then v.level <- generic) ty;
      infer level ((x, ty) :: scope) body

let () =
  let a = fresh generic and b = fresh generic in
  let scope = [ ("pair", a @-> b @-> Con ("*", [ a; b ])); ("true", Con ("bool", [])) ] in
  let ( $ ) f x = Apply (f, x) and f, g, x = (Name "f", Name "g", Name "x") in
  let both = Name "pair" $ (f $ Int 1) $ (f $ Name "true") in
  [ ("fun f g x -> f (g x)", Fun ("f", Fun ("g", Fun ("x", f $ (g $ x)))));
    ("fun f g x -> f x (g x)", Fun ("f", Fun ("g", Fun ("x", f $ x $ (g $ x)))));
    ("let f x = x in (f 1, f true)", Let ("f", Fun ("x", x), both));
    ("fun f -> (f 1, f true)", Fun ("f", both));
    ("fun x -> x x", Fun ("x", x $ x)) ]
  |> List.iter (fun (text, term) ->
         Printf.printf "%-30s%s\n" text
           (match infer 0 scope term with ty -> show ty | exception Ill_typed why -> "error: " ^ why))
