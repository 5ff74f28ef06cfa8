// Shows a table in the page. Players choose their names, so those only ever become text.
import { fits, type Player, splitCard, type Table } from "./table.ts";

const SIGNS: Record<string, string> = { clubs: "♣", diamonds: "♦", hearts: "♥", spades: "♠" };

export function byId<Kind extends HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

function makeCard(card: string, canPlay: boolean): HTMLButtonElement {
  const { rank, suit } = splitCard(card);
  const sign = SIGNS[suit] ?? "";
  const index = rank.length > 2 ? rank.charAt(0).toUpperCase() : rank;
  const corner = () => make("span", "corner", index, make("small", "", sign));
  const button = make("button", `card ${suit}`, corner(), make("span", "pip", sign), corner());
  return Object.assign(button, { value: card, ariaLabel: card, disabled: !canPlay });
}

function makePlayer(player: Player, table: Table): HTMLElement {
  const hasTurn = player.place === table.turn && table.phase !== "waiting";
  const clock = hasTurn && table.phase === "playing";
  const [initial = ""] = player.name;
  const plate = make(
    "div",
    hasTurn ? "plate active" : "plate",
    clock ? make("span", "badge clock") : make("span", "badge", hasTurn ? "★" : initial),
    make("bdi", "name", player.name),
    make("span", "score", `${player.score}`),
  );
  if (player.cards) {
    return make("li", "", plate);
  }
  const backs = Array.from({ length: player.cardCount }, () => make("span", "card back"));
  const fan = make("div", "backs", ...backs);
  Object.assign(fan, { role: "img", ariaLabel: `${player.cardCount} cards` });
  return make("li", "", plate, fan);
}

function describe(table: Table, me: Player | undefined): string {
  const name = table.players.find(({ place }) => place === table.turn)?.name;
  const isMine = me?.place === table.turn;
  const winner = isMine ? "You win" : `${name} wins`;
  return {
    waiting: table.players.length < 2 || !me ? "Two to four can play" : "Ready when you are",
    playing: isMine ? "Your turn" : `${name}’s turn`,
    scored: `${winner} the round`,
    over: `${winner} the game`,
  }[table.phase];
}

export function drawTable(table: Table): void {
  const me = table.players.find(({ cards }) => cards);
  const isIdle = table.phase === "waiting" || table.phase === "over";
  const canMove = table.isConnected && table.phase === "playing" && me?.place === table.turn;

  byId("goal").textContent = `First to ${table.goal} wins.`;
  byId("status").textContent = table.isConnected ? describe(table, me) : "Reconnecting…";
  byId("news").textContent = table.news;
  byId("sit").hidden = !isIdle || !!me;
  byId("start").hidden = !isIdle || !me || table.players.length < 2;
  byId("leave").hidden = !me;

  byId("piles").hidden = table.phase === "waiting";
  byId<HTMLButtonElement>("draw").disabled = !canMove;
  byId("deck-count").textContent = `${table.deckCount}`;
  if (byId("top").querySelector("button")?.value !== table.top) {
    byId("top").replaceChildren(makeCard(table.top, false)); // A new one is animated.
  }
  const suit = { className: table.suit, ariaLabel: `Follow ${table.suit}` };
  Object.assign(byId("suit"), suit, { textContent: SIGNS[table.suit] });

  const others = table.players.filter((player) => player !== me);
  byId("others").replaceChildren(...others.map((player) => makePlayer(player, table)));
  byId("me").replaceChildren(...(me ? [makePlayer(me, table)] : []));
  const cards = (me?.cards ?? []).map((card) => makeCard(card, canMove && fits(card, table)));
  byId("hand").replaceChildren(...cards);
  byId("hand").classList.toggle("choosing", canMove);
}

export function drawClock(table: Table, serverTime: number): void {
  const clock = document.querySelector<HTMLElement>(".clock");
  if (clock) {
    const left = Math.min(Math.max(table.deadline - serverTime, 0), table.turnSeconds);
    clock.textContent = `${Math.ceil(left)}`;
    clock.style.setProperty("--left", `${left / table.turnSeconds}turn`);
  }
}
