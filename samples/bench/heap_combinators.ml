(* Parser combinators in monadic style: closures, options and pairs, reading JSON that the program prints. *)

type json = Null | Number of int | Text of string | Items of json list | Fields of (string * json) list
type 'a parser = string -> int -> ('a * int) option

let return value : 'a parser = fun _ at -> Some (value, at)

let ( let* ) (first : 'a parser) (rest : 'a -> 'b parser) : 'b parser =
 fun input at -> match first input at with None -> None | Some (value, at) -> rest value input at

let ( <|> ) (first : 'a parser) (second : 'a parser) : 'a parser =
 fun input at -> match first input at with None -> second input at | found -> found

let ( => ) parser f = let* value = parser in return (f value)
let ( *> ) first second = let* _ = first in second
let ( <* ) first second = let* value = first in let* _ = second in return value

let satisfy test : char parser =
 fun input at -> if at < String.length input && test input.[at] then Some (input.[at], at + 1) else None

let char wanted = satisfy (fun found -> found = wanted)
let rec many parser input at = (some parser <|> return []) input at
and some parser = let* first = parser in let* rest = many parser in return (first :: rest)

let separated item = (let* first = item in let* rest = many (char ',' *> item) in return (first :: rest)) <|> return []
let digit = satisfy (function '0' .. '9' -> true | _ -> false) => fun c -> Char.code c - Char.code '0'
let number = some digit => List.fold_left (fun total digit -> (10 * total) + digit) 0
let text = char '"' *> many (satisfy (( <> ) '"')) <* char '"' => fun chars -> String.of_seq (List.to_seq chars)

let rec json input at =
  ((number => fun n -> Number n)
  <|> (text => fun s -> Text s)
  <|> (char '[' *> separated json <* char ']' => fun items -> Items items)
  <|> (char '{' *> separated field <* char '}' => fun fields -> Fields fields)
  <|> char 'n' *> char 'u' *> char 'l' *> char 'l' *> return Null)
    input at

and field input at = (let* name = text <* char ':' in let* value = json in return (name, value)) input at

let rec print = function
  | Null -> "null"
  | Number n -> string_of_int n
  | Text s -> "\"" ^ s ^ "\""
  | Items items -> "[" ^ String.concat "," (List.map print items) ^ "]"
  | Fields fields -> "{" ^ String.concat "," (List.map (fun (name, v) -> print (Text name) ^ ":" ^ print v) fields) ^ "}"

let rec document depth seed =
  let child i = document (depth - 1) (((seed * 31) + i) mod 1_000_003) in
  match (depth, seed mod 3) with
  | 0, 0 -> Null
  | 0, 1 -> Number seed
  | 0, _ -> Text ("item " ^ string_of_int seed)
  | _, 0 -> Items (List.init 5 child)
  | _ -> Fields (List.init 3 (fun i -> ("key" ^ string_of_int i, child i)))

let () =
  let bytes = ref 0 and intact = ref 0 in
  for seed = 1 to 100 do
    let original = document 6 seed in
    match json (print original) 0 with
    | Some (parsed, length) ->
        bytes := !bytes + length;
        if parsed = original then incr intact
    | None -> print_endline "no parse"
  done;
  Printf.printf "%d documents came back intact, %d bytes\n" !intact !bytes
