(* Loggers, records of handlers, caught exceptions, and promises on parameters and loops. *)
type level = Debug | Info | Warn
let threshold = ref Info
let set_level l = threshold := l
let name = function Debug -> "debug" | Info -> "info" | Warn -> "warn"
let log level fmt = if level >= !threshold then Printf.fprintf stderr ("[%s] " ^^ fmt ^^ "\n%!") (name level) else Printf.ifprintf stderr ("[%s] " ^^ fmt ^^ "\n%!") (name level)
let info fmt = log Info fmt
let[@zero_alloc] a1 id px = info "order %d at %8.2f" id px
let logk level fmt = if level >= !threshold then (output_string stdout (name level); Printf.kfprintf (fun oc -> output_char oc '\n') stdout fmt) else Printf.ikfprintf ignore stdout fmt
let[@zero_alloc] a2 s n c = logk Warn "%-10s %05d %c %x %b" s n c n (n > 0)
type logger = { out : out_channel; mutable on : bool; tag : string }
let say lg fmt = if lg.on then Printf.fprintf lg.out ("%s: " ^^ fmt) lg.tag else Printf.ifprintf lg.out fmt
let[@zero_alloc] a3 lg a = Array.iteri (fun i x -> say lg "%d=%Ld\n" i x) a
let pp_price oc p = Printf.fprintf oc "%d.%02d" (p / 100) (p mod 100)
let[@zero_alloc] a4 lg p = say lg "px %a\n" pp_price p
let verbose = ref false
let debug fmt = Printf.ksprintf (fun s -> if !verbose then prerr_endline s) fmt
let trace fmt = if !verbose then Printf.ksprintf prerr_endline fmt else Printf.ikfprintf ignore () fmt
let[@zero_alloc] a5 n = trace "n = %d" n; if !verbose then debug "%d" n; n + 1
let fail fmt = Printf.ksprintf failwith fmt
let[@zero_alloc] a6 n = if n < 0 then fail "negative: %d" n else n
let lazily msg = if !verbose then prerr_endline (msg ())
let[@zero_alloc] a7 n = lazily (fun () -> Printf.sprintf "%d" n)
let count = ref 0
let logn ?(oc = stdout) ~tag fmt = Printf.kfprintf (fun oc -> incr count; Printf.fprintf oc " [%s]\n" tag) oc fmt
let[@zero_alloc] a8 tag x = logn ~tag "%g %e %s" x x tag
module Log = struct
  let src = "feed"
  let msg l fmt = if l >= !threshold then Printf.eprintf ("%s " ^^ fmt ^^ "\n") src else Printf.ifprintf stderr fmt
  let warn fmt = msg Warn fmt
end
let[@zero_alloc] b1 a b = if a > b then Log.warn "crossed %d > %d" a b else Log.warn "fine"
type handlers = { on_add : int -> int -> unit; on_trade : price:int -> float -> unit; mutable on_error : string -> unit }
let volume = ref 0
let make_handlers k book = { on_add = (fun p q -> book.(p) <- book.(p) + q * k); on_trade = (fun ~price _ -> volume := !volume + price); on_error = ignore }
let silent = { on_add = (fun _ _ -> ()); on_trade = (fun ~price:_ _ -> ()); on_error = prerr_string }
let[@zero_alloc] b2 h c = match c with 'A' -> h.on_add 1 2 | 'T' -> h.on_trade ~price:3 1. | _ -> h.on_error "?"
let[@zero_alloc] b3 hs = Array.iter (fun h -> h.on_add 0 1) hs
type event = Tick of int | Fill of int * int
type strategy = { decide : int -> int option; react : event -> int }
let momentum k = { decide = (fun p -> if p > k then Some (p - k) else None); react = (function Tick n -> n + k | Fill (a, b) -> a * b) }
let passive = { decide = (fun _ -> None); react = (fun _ -> 0) }
let[@zero_alloc] b4 s p = match s.decide p with Some q -> s.react (Fill (p, q)) | None -> s.react (Tick p)
type 'a ops = { cmp : 'a -> 'a -> int; weight : 'a -> int }
let[@zero_alloc] b5 ops a b = if ops.cmp a b < 0 then ops.weight a else ops.weight b
type sink = { push : int -> unit }
let counting r = { push = (fun x -> r := !r + x) }
let filtered p inner = { push = (fun x -> if x > p then inner.push x) }
let[@zero_alloc] b6 s a = Array.iter s.push a
let add_to book p q = book.(p) <- q
let[@zero_alloc] b7 h l = List.iter (fun p -> h.on_add p p) l
exception Reject of string
exception Halt
exception Stale of int
let check q = if q = 0 then raise Halt else if q < 0 then raise (Reject (string_of_int q)) else if q > 100 then raise (Stale q) else q
let rec all = function [] -> 0 | q :: r -> check q + all r
let[@zero_alloc] c1 l = try all l with Halt -> 0
let[@zero_alloc] c2 l = match all l with n -> n | exception (Halt | Not_found) -> -1
let[@zero_alloc] c3 l = try Fun.protect ~finally:(fun () -> incr count) (fun () -> all l) with Halt -> 0
let[@zero_alloc] c4 a k = let exception Found of int in try Array.iteri (fun i x -> if x = k + 0 then raise (Found i)) a; -1 with Found i -> i
let[@zero_alloc] c5 l = try List.iter (fun q -> if check q > 50 then raise Exit) l; true with Exit -> false
let[@zero_alloc] c6 q = try Queue.pop q with Queue.Empty -> 0
let[@zero_alloc] c7 s = try int_of_string s with Failure _ -> 0
let[@zero_alloc] c8 a i = try a.(i) + all [i] with Invalid_argument _ -> 0
let[@zero_alloc] c9 a b = try all [a] / b with Division_by_zero -> 0
let[@zero_alloc] d1 ic = try Char.code (input_char ic) with End_of_file -> -1
let[@zero_alloc] d2 t (k : string) = try check (Hashtbl.find t k) with Not_found -> 0
type tree = Leaf | Node of tree * int * tree
let rec walk f = function Leaf -> () | Node (l, x, r) -> walk f l; f x; walk f r
let[@zero_alloc] d4 s = try String.index s ':' + all [1] with Not_found -> 0
let retry f x = try f x with Halt -> f (x + 1)
let[@zero_alloc] d5 x = retry (fun q -> all [q; q]) x
let[@zero_alloc] d6 l = try (try all l with Reject m -> failwith ("x" ^ m)) with Halt -> 1
let[@zero_alloc] d7 b = try Bytes.get_int32_le b 4 |> Int32.to_int with Invalid_argument _ -> 0
let[@zero_alloc] each (f [@zero_alloc]) l = List.iter f l
let[@zero_alloc] rec fold (f [@zero_alloc]) a = function [] -> a | x :: r -> fold f (f a x) r
let[@zero_alloc] both ~f:((f : int -> int) [@zero_alloc strict]) x = let g y = f (f y) in g x + g 1
let server a =
  let log = Buffer.create 16 in
  let best = ref None in
  (try while[@zero_alloc] true do
    for i = 0 to Array.length a - 1 do if a.(i) > 3 then raise (Stale i); a.(i) <- a.(i) + 1 done
  done with Stale i -> Buffer.add_string log (string_of_int i));
  for[@zero_alloc] i = 0 to 2 do if a.(0) > i then best := Some i done;
  Buffer.contents log ^ (match !best with Some i -> string_of_int i | None -> "")
let () =
  set_level Debug;
  let book = Array.make 4 0 in
  let hs = [| make_handlers (Array.length Sys.argv) book; silent; { silent with on_add = add_to book } |] in
  hs.(0).on_error <- (fun _ -> incr count);
  b2 hs.(0) 'A'; b3 hs; b7 hs.(2) [1];
  let total = ref 0 in
  each (fun x -> total := !total + x) [1; 2]; each ignore [(); ()];
  Array.iter (fun s -> print_int (b4 s 9)) [| momentum book.(0); passive |];
  print_int (b5 (Sys.opaque_identity { cmp = Int.compare; weight = abs }) 1 2 + b5 (Sys.opaque_identity { cmp = String.compare; weight = String.length }) "a" "b");
  b6 (Sys.opaque_identity (filtered 1 (counting total))) book;
  print_int (fold ( + ) !total [1; 2] + both ~f:succ 2); print_string (server book); a2 "s" 3 'c'; a8 "t" 1.5
