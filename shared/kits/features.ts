/** The parts of the editor that a kit's maps have. A part that is not named is left out. */
export interface Features {
  /** Cells are tiles of tilesets: they turn and flip, go down as blocks or at random, and must exist. */
  tiles?: boolean
  /** The list of layers, and what works on one of them. */
  layers?: boolean
  objects?: boolean
  /** The forms for the map, its layers and its cells. */
  properties?: boolean
  /** Selecting cells, and the clipboard. */
  selection?: boolean
  /** The ellipse and the capture tool, beside the basic tools that every kit has. */
  extraTools?: boolean
  /** For maps larger than the window: the pan tool, going to a cell, and links to a place. */
  navigation?: boolean
  /** The map may have any size, or no edges. Otherwise the kit's `sides` say what it may have. */
  anySize?: boolean
  /** Scripts have a button in the top bar, and not only a place in the menu. */
  scriptsButton?: boolean
  /** A narrower side panel, and the tool's options in the toolbar, with Clear. */
  compactLayout?: boolean
  /** Grid lines show from the start. */
  gridLines?: boolean
  /** Only a valid map can be played, so the Problems panel always says whether it is. */
  playNeedsValidMap?: boolean
}

export const FULL_EDITOR: Features = {
  tiles: true,
  layers: true,
  objects: true,
  properties: true,
  selection: true,
  extraTools: true,
  navigation: true,
  anySize: true,
  scriptsButton: true,
}

/** For a game that is played on one small layer of codes. */
export const BOARD_EDITOR: Features = { compactLayout: true, gridLines: true, playNeedsValidMap: true }
