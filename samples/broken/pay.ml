let receipt amount = (amount, "paid")

let[@zero_alloc] pay amount =
  if amount < 0 then invalid_arg "pay";
  receipt amount
