export interface Product {
  id: number
  name: string
  origin: string
  price: number
  stock: number
}

export const products: Product[] = [
  { id: 1, name: 'Rainbow carrots', origin: 'Hollow Farm, 12 miles', price: 2.4, stock: 18 },
  { id: 2, name: 'Cox apples', origin: 'Pike Orchard, 30 miles', price: 3.1, stock: 3 },
  { id: 3, name: 'Sourdough loaf', origin: 'Mill Lane Bakery, 2 miles', price: 4.5, stock: 9 },
]
