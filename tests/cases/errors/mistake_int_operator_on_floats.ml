let average (a : float) (b : float) =
  (a + b) /. 2. (* error: type *)
