module type XY = sig val x : int val y : string end
module type YX = sig val y : string val x : int end

let swap (m : (module XY)) : (module YX) = m (* error: type *)
