(* Complex numbers. Division and the square root avoid overflow as in "Numerical Recipes", section 5.5. *)

type t = { re : float; im : float }

let zero = { re = 0.; im = 0. }
let one = { re = 1.; im = 0. }
let i = { re = 0.; im = 1. }
let neg z = { re = -.z.re; im = -.z.im }
let conj z = { z with im = -.z.im }
let add a b = { re = a.re +. b.re; im = a.im +. b.im }
let sub a b = { re = a.re -. b.re; im = a.im -. b.im }
let mul a b = { re = (a.re *. b.re) -. (a.im *. b.im); im = (a.re *. b.im) +. (a.im *. b.re) }

let div a b =
  if abs_float b.re >= abs_float b.im then
    let ratio = b.im /. b.re in
    let divisor = b.re +. (ratio *. b.im) in
    { re = (a.re +. (ratio *. a.im)) /. divisor; im = (a.im -. (ratio *. a.re)) /. divisor }
  else
    let ratio = b.re /. b.im in
    let divisor = b.im +. (ratio *. b.re) in
    { re = ((ratio *. a.re) +. a.im) /. divisor; im = ((ratio *. a.im) -. a.re) /. divisor }

let inv z = div one z
let norm2 z = (z.re *. z.re) +. (z.im *. z.im)
let norm z = hypot z.re z.im
let arg z = atan2 z.im z.re
let polar norm arg = { re = norm *. cos arg; im = norm *. sin arg }

let sqrt z =
  let x = abs_float z.re and y = abs_float z.im in
  let scaled_root larger lead ratio = sqrt larger *. sqrt (0.5 *. (lead +. sqrt (1. +. (ratio *. ratio)))) in
  let w = if x >= y then scaled_root x 1. (y /. x) else scaled_root y (x /. y) (x /. y) in
  if x = 0. && y = 0. then zero
  else if z.re >= 0. then { re = w; im = 0.5 *. z.im /. w }
  else { re = 0.5 *. y /. w; im = (if z.im >= 0. then w else -.w) }

let exp z = polar (exp z.re) z.im
let log z = { re = log (norm z); im = arg z }
let pow base power = exp (mul power (log base))
