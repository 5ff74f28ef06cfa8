// What this player can see of the game, as plain data.
import type { Entity, World } from "syntity";

export interface Player {
  place: number;
  name: string;
  score: number;
  cardCount: number;
  /** Only for this player's own seat: the server sends no other. */
  cards: string[] | undefined;
}

export interface Game {
  phase: "waiting" | "playing" | "scored" | "over";
  turn: number;
  deadline: number;
  turnSeconds: number;
  top: string;
  suit: string;
  deckCount: number;
  news: string;
  goal: number;
}

export interface Table extends Game {
  players: Player[];
  isConnected: boolean;
}

/** Any visitor can name an entity "Table", but only the server can give one a Game. */
export function findTable(world: World): Entity {
  const table = world.entities.find((entity) => entity.getComponent("Game"));
  if (!table) {
    throw new Error("This space has no game.");
  }
  return table;
}

export function readTable(world: World, table: Entity): Table {
  const game = table.getComponent("Game")?.getProperties() as unknown as Game;
  const players = table.children.flatMap((entity): Player[] => {
    const seat = entity.getComponent("Seat");
    const cards = entity.getComponent("Hand")?.cards;
    return seat?.player
      ? [
          {
            place: seat.place,
            name: seat.player,
            score: seat.score,
            cardCount: seat.cardCount,
            cards,
          },
        ]
      : [];
  });
  players.sort((a, b) => a.place - b.place);
  const isConnected = world.connection.state === "connected";
  return { ...game, players, isConnected };
}

export function splitCard(card: string): { rank: string; suit: string } {
  const [rank = "", suit = ""] = card.split(" of ");
  return { rank, suit };
}

/** Only to dim the other cards. The rules decide. */
export function fits(card: string, game: Game): boolean {
  const { rank, suit } = splitCard(card);
  return rank === "8" || suit === game.suit || rank === splitCard(game.top).rank;
}
