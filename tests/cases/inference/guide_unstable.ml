let opening = ref (dyn 0)

let[@zero_alloc] balance (payments : dyn array) = (* error: zero-alloc *)
  let mutable sum = !opening in
  for i = 0 to Array.length payments - 1 do
    sum <- Generic.add sum payments.(i)
  done;
  sum
