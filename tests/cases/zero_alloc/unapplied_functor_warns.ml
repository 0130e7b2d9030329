module Make (X : sig val n : int end) : sig end = struct
  let[@zero_alloc] pair () = (X.n, ref 0) (* warning: attribute *)
end
