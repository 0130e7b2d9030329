let is_even n = n = 0 || is_odd (n - 1) (* error: unbound *)
let is_odd n = n <> 0 && is_even (n - 1)
