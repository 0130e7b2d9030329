let mean total items =
  total /. List.length items (* error: type *)
