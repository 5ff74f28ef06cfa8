// Crazy Eights. This is the table's entity script, and the server runs it. It is ES5.
// Every change is made in a transaction, and all that must outlast a restart is in components.
// biome-ignore-all lint/style/useTemplate lint/complexity/useOptionalChain: ES5 has neither
var SUITS = ["clubs", "diamonds", "hearts", "spades"];
var RANKS = ["ace", "2", "3", "4", "5", "6", "7", "8", "9", "10", "jack", "queen", "king"];
var HAND_SIZE = 5;
var MOST_MISSED = 3;

var game = ThisEntity.getComponent("Game");
var deck = ThisEntity.ensureComponent("Deck");
var seats = TheEntitySystem.transaction(function makeSeats() {
  return [0, 1, 2, 3].map(makeSeat);
});

function makeSeat(place) {
  var entity = TheEntitySystem.ensureEntity("Seat " + place, { parent: ThisEntity });
  return {
    place: place,
    access: entity.ensureComponent("Access"),
    shown: entity.ensureComponent("Seat", "", { place: place }),
    hand: entity.ensureComponent("Hand"),
  };
}

// Cards are named like "queen of hearts".

function rankOf(card) {
  return card.split(" of ")[0];
}

function suitOf(card) {
  return card.split(" of ")[1];
}

function addPoints(sum, card) {
  return sum + (rankOf(card) === "8" ? 50 : Math.min(RANKS.indexOf(rankOf(card)) + 1, 10));
}

function randomBelow(count) {
  var fair = 256 - (256 % count); // Bytes from here on would favour the low numbers.
  var byte = crypto.getRandomValues(new Uint8Array(1))[0];
  return byte < fair ? byte % count : randomBelow(count);
}

function shuffled(cards) {
  var result = [];
  cards.forEach(function insert(card) {
    result.splice(randomBelow(result.length + 1), 0, card);
  });
  return result;
}

/** Gives fewer if the players hold all the rest. */
function takeCards(count) {
  if (deck.cards.length < count) {
    deck.cards = deck.cards.concat(shuffled(deck.discards));
    deck.discards = [];
  }
  var cards = deck.cards;
  deck.cards = cards.slice(count);
  game.deckCount = deck.cards.length;
  return cards.slice(0, count);
}

function setHand(seat, cards) {
  seat.hand.cards = cards;
  seat.shown.cardCount = cards.length;
}

// Seats.

function players() {
  return seats.filter(function isTaken(seat) {
    return seat.access.owner !== "";
  });
}

function findSeat(user) {
  return seats.filter(function isTheirs(seat) {
    return seat.access.owner === user;
  })[0];
}

function seatOf(caller) {
  var seat = caller.user && findSeat(caller.user);
  if (!seat) throw new Error("You have no seat.");
  return seat;
}

function nextAfter(seat) {
  var later = players().filter(function isLater(other) {
    return other.place > seat.place;
  });
  return later[0] || players()[0];
}

function isUnderWay() {
  return game.phase === "playing" || game.phase === "scored";
}

function freeSeat(seat) {
  game.news = seat.shown.player + " left.";
  deck.discards = deck.discards.concat(seat.hand.cards);
  setHand(seat, []);
  seat.access.owner = "";
  seat.shown.player = "";
  seat.shown.score = 0;
  if (isUnderWay() && players().length === 1) {
    game.turn = players()[0].place;
    game.phase = "over";
  } else if (game.turn === seat.place) {
    if (isUnderWay()) beginTurn(nextAfter(seat));
    else game.phase = "waiting";
  }
}

// Turns and rounds.

function beginTurn(seat) {
  game.turn = seat.place;
  game.deadline = Date.now() / 1000 + game.turnSeconds;
}

function beginRound(first) {
  var cards = [];
  SUITS.forEach(function addSuit(suit) {
    RANKS.forEach(function addCard(rank) {
      cards.push(rank + " of " + suit);
    });
  });
  deck.cards = shuffled(cards);
  deck.discards = [];
  players().forEach(function deal(seat) {
    setHand(seat, takeCards(HAND_SIZE));
  });
  game.top = takeCards(1)[0];
  game.suit = suitOf(game.top);
  game.phase = "playing";
  game.news = "The cards are dealt.";
  beginTurn(first);
}

function endRound(winner) {
  var points = players().reduce(function addHand(sum, seat) {
    return seat.hand.cards.reduce(addPoints, sum);
  }, 0);
  winner.shown.score += points;
  game.news = winner.shown.player + " went out, for " + points + " points.";
  game.phase = winner.shown.score >= game.goal ? "over" : "scored";
  game.deadline = Date.now() / 1000 + game.pauseSeconds;
}

function drawAndPass(seat, news) {
  setHand(seat, seat.hand.cards.concat(takeCards(1)));
  game.news = seat.shown.player + news;
  beginTurn(nextAfter(seat));
}

function takeTurn(caller) {
  var seat = seatOf(caller);
  if (game.phase !== "playing" || game.turn !== seat.place) throw new Error("It is not your turn.");
  seat.shown.missed = 0;
  return seat;
}

function passDeadline() {
  var seat = seats[game.turn];
  if (game.phase === "scored") {
    beginRound(seat);
  } else if (++seat.shown.missed < MOST_MISSED) {
    drawAndPass(seat, " ran out of time, and drew.");
  } else {
    freeSeat(seat);
  }
}

setInterval(function watchClock() {
  if (isUnderWay() && Date.now() / 1000 >= game.deadline) {
    TheEntitySystem.transaction(passDeadline);
  }
}, 200);

// Who is here. A variable will do, since a new run of the script hears of each peer again.

var userOfPeer = {};

/** During a game a player keeps the seat, and may come back to it. */
function freeSeatsOfAbsent() {
  var users = Object.keys(userOfPeer).map(function toUser(peer) {
    return userOfPeer[peer];
  });
  players().forEach(function freeIfAbsent(seat) {
    if (!isUnderWay() && users.indexOf(seat.access.owner) < 0) freeSeat(seat);
  });
}

TheEntitySystem.onJoin(function arrive(joiner) {
  userOfPeer[joiner.peer] = joiner.user;
});

TheEntitySystem.onLeave(function depart(leaver) {
  delete userOfPeer[leaver.peer];
  TheEntitySystem.transaction(freeSeatsOfAbsent);
});

// All that a player can do. The parameters may be anything, or missing.

ThisEntity.onCall("sit", function sit(name, caller) {
  if (caller.role === "read" || !caller.user) throw new Error("You may only watch.");
  if (typeof name !== "string" || !name.trim() || name.length > 20) {
    throw new Error("Give a name of 1 to 20 characters.");
  }
  if (isUnderWay()) throw new Error("Wait for this game to end.");
  freeSeatsOfAbsent();
  var seat = findSeat(caller.user) || findSeat("");
  if (!seat) throw new Error("The table is full.");
  seat.access.owner = caller.user;
  seat.shown.player = name;
  game.news = name + " sat down.";
});

ThisEntity.onCall("leave", function leave(_, caller) {
  freeSeat(seatOf(caller));
});

ThisEntity.onCall("start", function start(_, caller) {
  var first = seatOf(caller);
  if (isUnderWay()) throw new Error("The game has begun.");
  freeSeatsOfAbsent();
  if (players().length < 2) throw new Error("It takes two to play.");
  players().forEach(function reset(seat) {
    seat.shown.score = 0;
    seat.shown.missed = 0;
  });
  beginRound(first);
});

ThisEntity.onCall("draw", function draw(_, caller) {
  drawAndPass(takeTurn(caller), " drew a card.");
});

ThisEntity.onCall("play", function play(move, caller) {
  var seat = takeTurn(caller);
  var cards = seat.hand.cards;
  var index = cards.indexOf(move && move.card);
  if (index < 0) throw new Error("You do not hold that card.");
  var card = cards.splice(index, 1)[0];
  var isWild = rankOf(card) === "8";
  if (isWild && SUITS.indexOf(move.suit) < 0) throw new Error("An eight needs a suit.");
  if (!isWild && suitOf(card) !== game.suit && rankOf(card) !== rankOf(game.top)) {
    throw new Error("Match the suit or the rank, or play an eight.");
  }

  setHand(seat, cards);
  deck.append("discards", game.top);
  game.top = card;
  game.suit = isWild ? move.suit : suitOf(card);
  game.news = seat.shown.player + " played the " + card + ".";
  if (cards.length === 0) endRound(seat);
  else beginTurn(nextAfter(seat));
});
