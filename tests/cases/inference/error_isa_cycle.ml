type a [@@abstract] [@@isa b] and b [@@abstract] [@@isa a] (* error: isa *)
