// The items that every library's widgets show.
export const FRUITS = ["Apple", "Apricot", "Banana", "Cherry", "Mango"];
export const ACTIONS = ["Rename", "Duplicate", "Archive"];
export const SIZES = ["Small", "Medium", "Large"];
export const CHANNELS = ["Email", "Text message", "Post"];
export const SETTINGS = ["Wireless", "Bluetooth", "Location"];
export const STYLES = ["Bold", "Italic", "Underline"];
export const SECTIONS = [
  ["Delivery", "Orders arrive within three working days."],
  ["Returns", "Send anything back within thirty days."],
  ["Warranty", "Every product is covered for two years."],
];
export const FOLDERS = [
  ["Documents", ["Budget", "Report"]],
  ["Photos", ["Beach", "Mountains"]],
  ["Music", ["Jazz", "Folk"]],
];
