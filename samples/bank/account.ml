type t = { mutable cents : int }

exception Short of int

let create cents = { cents }
let balance account = account.cents
let credit account amount = account.cents <- account.cents + amount

let debit account amount =
  if amount > account.cents then raise (Short (amount - account.cents));
  account.cents <- account.cents - amount
