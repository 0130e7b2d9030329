(* fuzz: Seq Lazy Fun Queue Stack *)

let queues =
  let make () = Queue.of_seq (List.to_seq ((list item).draw ())) in
  pool make (fun queue -> say_int (Queue.length queue); Queue.iter item.show queue)

let stacks =
  let make () = Stack.of_seq (List.to_seq ((list item).draw ())) in
  pool make (fun stack -> say_int (Stack.length stack); Stack.iter item.show stack)

(* `Lazy.from_val x` is `x` itself in OCaml, so `==` is not promised. *)
let suspensions =
  let make () = if one_in 4 then Lazy.from_val (item.draw ()) else Lazy.from_fun ((unit @-> item).draw ()) in
  let show s = if Lazy.is_val s then item.show (Lazy.force s) else say "suspended" in
  pool ~has_identity:(fun s -> not (Lazy.is_val s)) make show

let queue_t (_ : item kind) = queues
let stack_t (_ : item kind) = stacks
let lazy_t (_ : item kind) = suspensions

let () =
  structural queues;
  structural stacks;
  call "compare suspensions" (fun a b -> (compare a b, a = b)) (suspensions @-> suspensions @-> tuple2 int bool);
  call "hash a forced value" (fun s -> ignore (Lazy.force s); Hashtbl.hash (s, s)) (suspensions @-> int);
  call "Lazy.force_val" (fun x -> Lazy.force_val (lazy (say "runs"; x))) (item @-> item);
  let against_suspended kind =
    call "compare with a suspension" (fun x -> compare (Lazy.from_fun (fun () -> x)) (Lazy.from_val x)) (kind @-> int)
  in
  against_suspended int; against_suspended float; against_suspended string; against_suspended int32;
  against_suspended (option int); against_suspended (array float); against_suspended exn
