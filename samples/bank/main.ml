(* This promise rests on both other units. Make [Fees.on_transfer] allocate, or catch [Account.Short]
   in here, and `make` shows the chain of calls down to the allocation. *)
let[@zero_alloc] transfer source target amount =
  Account.debit source (amount + Fees.on_transfer amount);
  Account.credit target amount

let () =
  let alice = Account.create 10_000 and bob = Account.create 0 in
  List.iter
    (fun amount ->
      match transfer alice bob amount with
      | () -> Printf.printf "sent %d: alice %d, bob %d\n" amount (Account.balance alice) (Account.balance bob)
      | exception Account.Short missing -> Printf.printf "cannot send %d: %d short\n" amount missing)
    [ 500; 4_000; 8_000 ]
