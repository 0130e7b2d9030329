let area r =
  2 *. 3.14 *. r (* error: type *)
