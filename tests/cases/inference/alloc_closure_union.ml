(* A union of closures over `dyn` travels as a number and the captures, with no box and no closure. *)
let[@inline never] twice f x = f (f x)

let[@zero_alloc] called c (a : int) (b : float) =
  let da = dyn a and db = dyn b in
  let f = if c then fun x -> Generic.add x da else fun x -> Generic.mul x db in
  Generic.add (f (dyn a)) 0.5 :?> float

let[@zero_alloc] lent which (a : int) (b : float) =
  let f =
    match which with
    | 0 -> fun x -> Generic.add x a
    | 1 -> fun x -> Generic.mul x b
    | _ -> fun x -> x
  in
  Generic.add (twice f (dyn a)) 0.5 :?> float

let[@zero_alloc] through_a_loop n =
  let mutable f = fun (x : dyn) -> Generic.neg x in
  let mutable sum = 0 in
  for i = 1 to n do
    sum <- sum + (f (dyn i) :?> int);
    if i mod 2 = 0 then f <- (fun x -> Generic.mul x i)
  done;
  sum

let[@inline never] returned c (a : int) = if c then fun x -> Generic.add x a else fun (x : dyn) -> dyn (x, a)

let () =
  List.iter (fun c -> Generic.print (called c 2 1.5, returned c 1 (dyn 2))) (Sys.opaque_identity [ true; false ]);
  for which = 0 to 2 do Generic.print (lent which 2 1.5) done;
  Generic.print (through_a_loop 6)
(* measured: called nor=0 *)
(* measured: lent nor=0 *)
(* measured: through_a_loop nor=0 *)
