TAX_RATE = 0.19
FREE_SHIPPING_FROM = 5000


def subtotal(lines):
    return sum(line["price"] * line["quantity"] for line in lines)


def discount(amount, percent):
    return amount - amount * percent // 100


def shipping(amount):
    return 0 if amount > FREE_SHIPPING_FROM else 495


def total(lines, percent=0):
    net = discount(subtotal(lines), percent)
    return net + int(net * TAX_RATE) + shipping(net)
