(* Miser in three functions. Try

     miser audit samples/tour.ml

   and then put [@zero_alloc] on [history], to see how a broken promise is explained. *)

exception Overdrawn of { wanted : float; available : float }

type account = { mutable balance : float; mutable log : float list }

(* Proved never to allocate. Floats are not boxed, and the [ref] is a register. *)
let[@zero_alloc strict] total (payments : float array) =
  let sum = ref 0.0 in
  for i = 0 to Array.length payments - 1 do
    sum := !sum +. payments.(i)
  done;
  !sum

(* Proved to allocate only when it fails: building the exception is on an error path. *)
let[@zero_alloc] withdraw account amount =
  if amount > account.balance then raise (Overdrawn { wanted = amount; available = account.balance });
  account.balance <- account.balance -. amount

(* It promises nothing, and allocates a list cell each time. *)
let[@inline never] history account amount = account.log <- amount :: account.log

let () =
  let account = { balance = 10_000.0; log = [] } in
  let payments = [| 4.25; 3.5; 2.25 |] in
  for day = 1 to 1002 do
    let amount = total payments in
    match withdraw account amount with
    | () -> history account amount
    | exception Overdrawn { wanted; available } ->
        Printf.printf "day %d: cannot pay %.2f out of %.2f\n" day wanted available
  done;
  Printf.printf "%d payments made\n" (List.length account.log)
