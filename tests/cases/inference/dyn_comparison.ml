(* Equality asks for the same run-time type; different types are ordered by their printed names. *)
let pick n = match n with 0 -> dyn 1 | 1 -> dyn 1. | 2 -> dyn (1, "a") | 3 -> dyn () | _ -> dyn (dyn 1, dyn "a")
let[@inline never] small n = if n > 0 then dyn n else dyn 0.5

let[@zero_alloc] same a b = small a = small b
let[@zero_alloc] order a b = compare (small a) (small b) + Hashtbl.hash (small a) * 0
let is_end x = if x = dyn () then dyn 0 else x

(* type: is_end(int or unit) = int *)
(* measured: same nor=0 *)
(* measured: order nor=0 *)
let () =
  for i = 0 to 4 do Generic.print (pick i = pick 0, pick i = pick 2, compare (pick i) (pick 0), is_end (pick i)) done;
  Generic.print (same 1 1, same 1 0, order 0 1, order 2 1);
  List.iter Generic.print (List.sort compare [ dyn "b"; dyn 2; dyn 'c'; dyn 1; dyn "a"; dyn 0.5; dyn (1, 2) ]);
  let table = Hashtbl.create 4 in
  List.iter (fun n -> Hashtbl.replace table (pick n) n) [ 0; 1; 2; 3; 4 ];
  Generic.print (Hashtbl.length table, Hashtbl.find table (dyn (1, "a")));
  Generic.print (Generic.equal 1 1., Generic.equal "a" 1, Generic.less (max_int - 1) (float_of_int max_int));
  Generic.print (dyn [] :? dyn list, dyn [ 1 ] :? dyn list, dyn (fun x -> x + 1) :? (int -> int))
