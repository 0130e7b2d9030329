let first (type a) (x : a) = x; () (* warning: non-unit-statement *)
let second : type a. a -> unit = fun x -> x; () (* warning: non-unit-statement *)
