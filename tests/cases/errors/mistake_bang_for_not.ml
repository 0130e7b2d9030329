let is_odd n =
  !(n mod 2 = 0) (* error: type *)
