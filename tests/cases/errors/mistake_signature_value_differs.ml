module Counter : sig val next : unit -> int end = struct (* error: type *)
  let next () = 1.5
end
